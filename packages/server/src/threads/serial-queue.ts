/** Runs work one piece at a time, in the order it came. A piece that fails doesn't hold up the next. */
export class SerialQueue {
  #last: Promise<unknown> = Promise.resolve();

  take<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#last.then(work);
    this.#last = Promise.allSettled([done]).then(() => undefined);
    return done;
  }
}
