const SHOWN_MS = 6000;

export interface Toast {
  text: string;
  action?: { label: string; run: () => void };
}

/** One message at a time: a reviewer who works fast would bury the page under a stack of them. */
class Toasts {
  current: Toast | undefined = $state.raw();
  #timer: number | undefined;

  show = (text: string, action?: Toast['action']): void => {
    this.clear();
    this.current = { text, action };
    this.#timer = window.setTimeout(this.clear, SHOWN_MS);
  };

  error = (error: Error): void => this.show(error.message);

  clear = (): void => {
    clearTimeout(this.#timer);
    this.current = undefined;
  };
}

export const toasts = new Toasts();
