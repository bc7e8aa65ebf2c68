// What to tell a user whose machine cannot confine a command.

const NEEDS = `It needs Linux, bubblewrap (sudo apt install bubblewrap), and user namespaces, which some containers and Ubuntu's AppArmor forbid.`

export function cannotStart(why: string): Error {
  return new Error(
    `The sandbox cannot start (${why}). ${NEEDS} Or leave out --sandbox, and approve each command.`,
  )
}
