// The fields of Chat Completions that tracing reads. All are optional, because compatible servers leave out any of them.
import type { Maybe } from '../endpoint.ts';
import type { ProviderError } from '../provider-error.ts';
import type { Tool } from '../tools.ts';

export interface ContentPart {
  type?: string;
  text?: string;
  refusal?: string;
  image_url?: { url?: string };
  input_audio?: { data?: string; format?: string };
  file?: { file_data?: string };
}

export interface FunctionCall {
  name?: Maybe<string>;
  arguments?: Maybe<string>;
}

export interface ToolCall {
  index?: number;
  id?: Maybe<string>;
  function?: Maybe<FunctionCall>;
  custom?: Maybe<{ name?: string; input?: string }>;
}

/** A message, or in a stream the next piece of one. */
export interface Message {
  role?: string;
  name?: string;
  content?: Maybe<string | ContentPart[]>;
  refusal?: Maybe<string>;
  tool_calls?: Maybe<ToolCall[]>;
  tool_call_id?: string;
  function_call?: Maybe<FunctionCall>;
  audio?: Maybe<{ transcript?: string; expires_at?: number }>;
  reasoning?: Maybe<string>;
  reasoning_content?: Maybe<string>;
}

export interface ChatRequest {
  model?: string;
  messages?: Message[];
  stream?: boolean | null;
  stream_options?: Maybe<{ include_usage?: boolean }>;
  temperature?: Maybe<number>;
  top_p?: Maybe<number>;
  max_tokens?: Maybe<number>;
  max_completion_tokens?: Maybe<number>;
  frequency_penalty?: Maybe<number>;
  presence_penalty?: Maybe<number>;
  seed?: Maybe<number>;
  n?: Maybe<number>;
  stop?: Maybe<string | string[]>;
  reasoning_effort?: Maybe<string>;
  response_format?: Maybe<object>;
  tools?: Maybe<Tool[]>;
  tool_choice?: unknown;
}

export interface Choice {
  index?: number;
  message?: Maybe<Message>;
  delta?: Maybe<Message>;
  finish_reason?: Maybe<string>;
  error?: Maybe<ProviderError>;
}

/** A completion, or a chunk of one. */
export interface Completion {
  id?: string;
  model?: string;
  choices?: Maybe<Choice[]>;
  usage?: Maybe<{
    prompt_tokens?: Maybe<number>;
    completion_tokens?: Maybe<number>;
    prompt_tokens_details?: Maybe<{ cached_tokens?: Maybe<number>; cache_write_tokens?: Maybe<number> }>;
    completion_tokens_details?: Maybe<{ reasoning_tokens?: Maybe<number> }>;
  }>;
  error?: Maybe<ProviderError>;
}
