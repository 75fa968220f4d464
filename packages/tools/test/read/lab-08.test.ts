// Lesson 08's own suites, run against the package, so that the course and the product cannot drift apart.
import "../../../../bootcamps/coding-agent/labs/08-safe-file-tools/tests/lab.test.ts";
import "../../../../bootcamps/coding-agent/labs/08-safe-file-tools/tests/homework.test.ts";
