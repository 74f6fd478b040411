const RETRY_MS = 2000;

/** Whether the server answers. Once it does not, it is asked again until it does. */
class Connection {
  isLost: boolean = $state(false);
  /** Resolves when the server next answers, or at once if it was never lost. */
  restored: Promise<void> = Promise.resolve();

  lose(): void {
    if (this.isLost) return;
    this.isLost = true;
    this.restored = this.#wait();
  }

  async #wait(): Promise<void> {
    while (this.isLost) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      this.isLost = await fetch('healthz', { cache: 'no-store' }).then(
        ({ ok }) => !ok,
        () => true,
      );
    }
  }
}

export const connection = new Connection();
