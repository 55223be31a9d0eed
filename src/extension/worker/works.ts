/** The long calls that are under way. `id` is a number that the extension host chose, so that it can cancel one. */
export class Works {
  private readonly running = new Set<{ id?: number; cancel: AbortController; done: Promise<unknown> }>();

  run<Result>(id: number | undefined, start: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const cancel = new AbortController();
    const work = { id, cancel, done: start(cancel.signal) };
    this.running.add(work);
    return work.done.finally(() => this.running.delete(work));
  }

  /** Without an id, it cancels all. Resolves once they have cleaned up. */
  async cancel(id?: number): Promise<void> {
    const chosen = [...this.running].filter((work) => id === undefined || work.id === id);
    for (const { cancel } of chosen) cancel.abort();
    await Promise.allSettled(chosen.map(({ done }) => done));
  }
}
