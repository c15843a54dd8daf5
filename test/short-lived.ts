/** A test's processes end before V8's optimising compilers pay off, and these take a third of the time. */
export const SHORT_LIVED = ['--no-opt', '--liftoff-only'];
