# The entry points. CMake and Ninja do the work.

.DEFAULT_GOAL := build
.PHONY: build setup demo test sim lint teeth clean
.PHONY: chaos interop
.NOTPARALLEL:

JOBS ?= $(shell nproc)

build: build/build.ninja
	ninja -C build -j $(JOBS)

build/build.ninja:
	cmake -S . -B build -G Ninja

setup:
	scripts/setup build

demo: setup build
	scripts/demo

test:
	scripts/setup build test
	$(MAKE) build
	ninja -C build -j $(JOBS) tests
	build/bin/faultline break --check
	ctest --test-dir build -j $(JOBS) --output-on-failure --no-tests=error

teeth:
	scripts/setup build test
	$(MAKE) build
	scripts/teeth.py freeze
	env -u FAULTLINE_SERVER build/bin/faultline break --data-dir build/teeth-jobs -- sh -c

SEEDS ?= 10000
sim:
	scripts/setup build
	$(MAKE) build/build.ninja
	ninja -C build -j $(JOBS) faultline-sim
	build/tests/bin/faultline-sim --seeds $(SEEDS) --threads $(JOBS)

lint:
	scripts/setup build test lint
	$(MAKE) build
	ninja -C build -j $(JOBS) tests
	scripts/lint

chaos:
	scripts/setup build chaos
	$(MAKE) build
	tests/chaos/run $(ARGS)

interop:
	scripts/setup build chaos interop
	$(MAKE) build
	tests/interop/run

clean:
	rm -rf build
