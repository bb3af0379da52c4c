/** What `work` returns, or a rejection with what it throws. Unlike an async function, it adds no promise of its own. */
export function rejecting<Result>(work: () => Result): Result | Promise<never> {
  try {
    return work();
  } catch (error) {
    return Promise.reject(error);
  }
}
