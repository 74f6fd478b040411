const STORED = 'goldtrace.raw';

/** Whether Markdown and JSON are shown exactly as they were sent. One choice serves every page, and is remembered. */
class Raw {
  on: boolean = $state(localStorage.getItem(STORED) === 'true');

  toggle = (): void => {
    this.on = !this.on;
    localStorage.setItem(STORED, String(this.on));
  };
}

export const raw = new Raw();
