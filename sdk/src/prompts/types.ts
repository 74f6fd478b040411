export interface PromptMessage {
  role: 'system' | 'developer' | 'user' | 'assistant';
  content: string;
}

/** A prompt with its variables unfilled. */
export interface PromptTemplate {
  messages: readonly PromptMessage[];
  model: string;
  params?: Record<string, unknown> | undefined;
  /** What traces show. For a fallback, the default is `fallback`. */
  version?: string | undefined;
}

/** Options of `getPrompt()`. Give a `version` or a `label`, or neither for the label `production`. */
export interface PromptOptions {
  version?: string | undefined;
  label?: string | undefined;
  /** Stands in until the first copy has been fetched. Without it, `getPrompt()` throws when that fails. */
  fallback?: PromptTemplate | undefined;
  /** After this long, the next use of a label fetches it again in the background. Default 60,000. */
  maxAgeMs?: number | undefined;
  /** How long a fetch may take. Default 5,000, and 2,000 with a fallback. */
  timeoutMs?: number | undefined;
}

/** What a chat request is made of: `create({ ...params, model, messages })`. It is the caller's to change. */
export interface RenderedPrompt {
  /** A traced call that is given any of these objects gets the prompt's version and variables. */
  messages: PromptMessage[];
  model: string;
  params: Record<string, unknown>;
}

/** One version of a prompt. */
export interface Prompt {
  readonly name: string;
  readonly version: string;
  /** The project's name for who serves the model, or `null` for the server's default. */
  readonly provider: string | null;
  readonly isFallback: boolean;
  /** Fills the template as a run on the server does. It throws for a variable that has no value. */
  render(variables?: Record<string, unknown>): RenderedPrompt;
}
