// The rows of a class list that are plainly no students.

/** What Canvas, Google Classroom and Moodle write where a student's name would be. */
const LABEL = /^(points possible|points|date|overall average|class average)$/i;
const SUM = /^((grand |sub-?)?totals?|sum|average|summe|gesamt|durchschnitt) ?:?$/i;
const NO_LETTERS = /^\P{L}*$/u;
/** Canvas gives its test student a login of this form, which is too long for a username. */
const TEST_LOGIN = /^[\da-f]{40}$/;
const TEST_NAME = /^(student, test|test student)$/i;

export function isNoStudent(username: string, name: string, cells: readonly string[]): boolean {
  if (username === '' && (name === '' || LABEL.test(name) || TEST_NAME.test(name))) return true;
  if (TEST_LOGIN.test(username) || (TEST_NAME.test(name) && cells.some((cell) => TEST_LOGIN.test(cell))))
    return true;
  // A row of sums has its label in one of these cells, and at most a count in the others.
  const isLabelled = [username, name, cells[0] ?? ''].some((cell) => SUM.test(cell));
  return (
    isLabelled &&
    [username, name].every((cell) => SUM.test(cell) || NO_LETTERS.test(cell) || /^\d+ /.test(cell))
  );
}

/** For the last row. `Total, All students` could be a sum, or a student with an odd username. */
export function mayBeSum(username: string): boolean {
  return SUM.test(username) && username !== username.toLowerCase();
}
