"""Checks the invariants that must hold after the faults have ended."""

import json
from collections import Counter, defaultdict

from faultline.v1 import findings_pb2 as findings
from faultline.v1 import job_pb2, job_service_pb2
from faultline.v1 import usage_service_pb2 as usage

MAX_ATTEMPTS = 3
COSTLY = {usage.ATTEMPT_ENDING_FAULT, usage.ATTEMPT_ENDING_EXPIRED}
BILLED = {usage.ATTEMPT_ENDING_ACCEPTED, usage.ATTEMPT_ENDING_DROPPED}
NO_CONCLUSION = {findings.VERDICT_UNPROVEN, findings.VERDICT_INCONCLUSIVE,
                 findings.VERDICT_NARROWED}


def nanoseconds(rows):
    return sum(row.sandbox_time.ToNanoseconds() for row in rows)


def is_exhausted(rows):
    """Returns True if faults, expiries or repeated hand-backs used up the task's attempts."""
    handed_back = sum(row.ending == usage.ATTEMPT_ENDING_HANDED_BACK for row in rows)
    spent = sum(row.ending in COSTLY for row in rows) == MAX_ATTEMPTS or handed_back > MAX_ATTEMPTS
    return spent and rows[-1].ending not in BILLED


def claims_nothing_false(job, question):
    if job.epicenter.candidates and question.culprit not in job.epicenter.candidates:
        return False
    return job.state == job_pb2.JOB_STATE_ABORTED or job.verdict in NO_CONCLUSION


def attempts_started(runner):
    for line in runner.log.read_text().splitlines():
        event = json.loads(line) if line.startswith("{") and line.endswith("}") else {}
        if event.get("message") == "started":
            yield event["job"], int(event["task"]), int(event["attempt"])


class Audit:
    def __init__(self, api, submitter, runners, months):
        self.api = api
        self.problems = list(submitter.problems)
        self.verdicts = Counter()
        self.rows = [row for month in months for row in self.read_month(month)]
        # The ledger's rows, by job and then by task.
        self.ledger = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            self.ledger[row.job_id][row.task].append(row)

        pages = api.pages(api.jobs.ListJobs, job_service_pb2.ListJobsRequest())
        stored = {job.id for page in pages for job in page.jobs}
        for job_id in stored ^ submitter.asked.keys():
            self.problems.append(
                f"job {job_id} {'was never acknowledged' if job_id in stored else 'is lost'}")
        self.expect(self.ledger.keys() <= stored, "the ledger has rows of no job")

        for job_id in sorted(stored & submitter.asked.keys(), key=int):
            job = api.call(api.jobs.GetJob, job_service_pb2.GetJobRequest(id=job_id))
            self.expect(job == submitter.ended.get(job_id, job), f"job {job_id} changed once ended")
            self.check_verdict(job, submitter.asked[job_id])
            self.check_ledger(job)
        self.check_runner_logs(runners)

    def expect(self, truth, otherwise):
        if not truth:
            self.problems.append(otherwise)

    def read_month(self, month):
        pages = self.api.pages(self.api.usage.ListUsageEntries,
                               usage.ListUsageEntriesRequest(month=month, page_size=500))
        rows = [row for page in pages for row in page.entries]
        total = self.api.call(self.api.usage.GetUsage, usage.GetUsageRequest(month=month))
        self.expect(total.billed.ToNanoseconds() == nanoseconds(row for row in rows if row.billed),
                    f"the total of {month} is not the sum of its rows")
        return rows

    def check_verdict(self, job, question):
        if job.verdict == question.verdict and job.epicenter.commit == question.culprit:
            self.verdicts["right"] += 1
        elif (any(map(is_exhausted, self.ledger[job.id].values()))
              and claims_nothing_false(job, question)):
            self.verdicts["out of retries"] += 1
        elif job.state == job_pb2.JOB_STATE_OPEN:
            self.verdicts["never ended"] += 1
            self.problems.append(f"job {job.id} never ended: {job.waiting_reason}")
        else:
            self.verdicts["wrong"] += 1
            got = f"{findings.Verdict.Name(job.verdict)} {job.epicenter.commit}".strip()
            right = f"{findings.Verdict.Name(question.verdict)} {question.culprit}".strip()
            self.problems.append(f"job {job.id} is {got}, and should be {right}: {job.reason}")

    def check_ledger(self, job):
        tasks = self.ledger[job.id]
        for number, rows in tasks.items():
            name = f"task {number} of job {job.id}"
            self.expect([row.attempt for row in rows] == list(range(1, len(rows) + 1)),
                        f"{name} has not one row for each attempt")
            self.expect(all(row.ending not in BILLED for row in rows[:-1]),
                        f"{name} went on after its end")
            self.expect(all(row.billed == (row.ending in BILLED) for row in rows),
                        f"{name} is billed wrongly")
        for run in job.runs:
            name, rows = f"task {run.task} of job {job.id}", tasks[run.task]
            self.expect(len(rows) == run.attempts,
                        f"{name} has {run.attempts} attempts and {len(rows)} rows")
            if run.state == job_pb2.TASK_STATE_DONE and not is_exhausted(rows):
                self.expect(rows and rows[-1].ending == usage.ATTEMPT_ENDING_ACCEPTED,
                            f"{name} has a result that was not booked")
        self.expect(job.sandbox_time.ToNanoseconds() == sum(map(nanoseconds, tasks.values())),
                    f"job {job.id} and the ledger disagree on its time")

    def check_runner_logs(self, runners):
        """Checks the ledger against the runners' logs, which are independent of the store."""
        started = Counter(attempt for runner in runners for attempt in attempts_started(runner))
        booked = {(row.job_id, row.task, row.attempt): row for row in self.rows}
        for attempt, times in started.items():
            self.expect(times == 1, f"attempt {attempt} was started {times} times")
            self.expect(attempt in booked, f"attempt {attempt} ran and is not in the ledger")
        for attempt, row in booked.items():
            if row.ending == usage.ATTEMPT_ENDING_ACCEPTED:
                self.expect(attempt in started, f"attempt {attempt} is billed and never ran")

    def endings(self):
        names = (usage.AttemptEnding.Name(row.ending) for row in self.rows)
        return Counter(name.removeprefix("ATTEMPT_ENDING_").lower() for name in names)
