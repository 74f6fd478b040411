// The fields of the Responses API that tracing reads. All are optional, because compatible servers leave out any of them.
import type { Maybe, RequestBody } from '../endpoint.ts';
import type { ProviderError } from '../provider-error.ts';
import type { Tool } from '../tools.ts';

export interface Part {
  type?: string;
  text?: string;
  refusal?: string;
  image_url?: Maybe<string>;
  file_data?: string;
}

/** An item of the input or the output: a message, a tool's call or result, reasoning, and many more. */
export interface Item {
  type?: Maybe<string>;
  role?: string;
  content?: Maybe<string | Part[]>;
  summary?: Part[];
  call_id?: string;
  name?: string;
  arguments?: string;
  input?: string;
  output?: unknown;
}

export interface ResponseRequest extends RequestBody {
  input?: string | Item[];
  instructions?: Maybe<string>;
  temperature?: Maybe<number>;
  top_p?: Maybe<number>;
  max_output_tokens?: Maybe<number>;
  reasoning?: Maybe<{ effort?: Maybe<string> }>;
  previous_response_id?: Maybe<string>;
  conversation?: Maybe<string | { id?: string }>;
  prompt?: Maybe<object>;
  text?: Maybe<{ format?: Maybe<object> }>;
  tools?: Maybe<Tool[]>;
  tool_choice?: unknown;
}

export interface ModelResponse {
  id?: string;
  model?: string;
  status?: string;
  output?: Maybe<Item[]>;
  incomplete_details?: Maybe<{ reason?: string }>;
  error?: Maybe<ProviderError>;
  usage?: Maybe<{
    input_tokens?: Maybe<number>;
    output_tokens?: Maybe<number>;
    input_tokens_details?: Maybe<{ cached_tokens?: Maybe<number>; cache_write_tokens?: Maybe<number> }>;
    output_tokens_details?: Maybe<{ reasoning_tokens?: Maybe<number> }>;
  }>;
}

export interface StreamEvent extends ProviderError {
  response?: ModelResponse;
  error?: Maybe<ProviderError>;
  item?: Item;
  output_index?: number;
  content_index?: number;
  summary_index?: number;
  delta?: string;
}
