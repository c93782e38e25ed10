apiVersion: v2
name: faultline
description: Proves that regression tests fail before their fixes, and keeps checking that they do
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
