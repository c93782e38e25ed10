"""Submits a time travel to a Faultline fleet and follows it to its verdict.

    ./generate stubs
    PYTHONPATH=stubs python3 prove.py https://git.example.com/shop 4f2a9c1 -- pytest tests

It reads FAULTLINE_SERVER, FAULTLINE_TOKEN_FILE and FAULTLINE_CA_FILE, as `faultline` does.
"""
# mypy: disable-error-code="import"

import argparse
import os
import sys
import uuid
from pathlib import Path

import grpc

from faultline.v1 import findings_pb2, job_pb2, job_service_pb2, job_service_pb2_grpc


def connect(server: str) -> grpc.Channel:
    scheme, _, address = server.partition("://")
    if scheme == "grpc":
        return grpc.insecure_channel(address)
    ca_file = os.environ.get("FAULTLINE_CA_FILE")
    authorities = Path(ca_file).read_bytes() if ca_file else None
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(authorities))


def prove(channel: grpc.Channel, token: str, arguments: argparse.Namespace) -> job_pb2.Job:
    jobs = job_service_pb2_grpc.JobServiceStub(channel)
    metadata = [("authorization", f"Bearer {token}")]

    # The request id makes a retry safe: the server creates only one job for it.
    request = job_service_pb2.CreateJobRequest(request_id=uuid.uuid4().hex)
    request.spec.repository.url = arguments.repository
    request.spec.time_travel.fix.revision = arguments.fix
    request.spec.command.argv.extend(arguments.command)
    request.spec.pool = arguments.pool
    job = jobs.CreateJob(request, metadata=metadata, timeout=30)

    for job in jobs.WatchJob(job_service_pb2.WatchJobRequest(id=job.id), metadata=metadata):
        done = sum(run.state == job_pb2.TASK_STATE_DONE for run in job.runs)
        print(f"job {job.id}: {job.waiting_reason or f'{done} runs done'}", file=sys.stderr)
    return job


def main() -> int:
    parser = argparse.ArgumentParser(description="Proves that a test guards a fix.")
    parser.add_argument("repository", help="an address that the runners may read")
    parser.add_argument("fix", help="the revision of the fix")
    parser.add_argument("command", nargs="+", help="the test command, after --")
    parser.add_argument("--pool", default="", help="only runners of this pool")
    arguments = parser.parse_args()
    if not {"FAULTLINE_SERVER", "FAULTLINE_TOKEN_FILE"} <= os.environ.keys():
        parser.error("set FAULTLINE_SERVER and FAULTLINE_TOKEN_FILE")

    token = Path(os.environ["FAULTLINE_TOKEN_FILE"]).read_text().strip()
    try:
        with connect(os.environ["FAULTLINE_SERVER"]) as channel:
            job = prove(channel, token, arguments)
    except grpc.RpcError as error:
        print(f"{error.code().name}: {error.details()}", file=sys.stderr)
        return 3

    concluded = job.state == job_pb2.JOB_STATE_CONCLUDED
    print(findings_pb2.Verdict.Name(job.verdict) if concluded else job_pb2.JobState.Name(job.state))
    print(job.reason)
    return 0 if job.verdict == findings_pb2.VERDICT_PROVEN else 1


if __name__ == "__main__":
    sys.exit(main())
