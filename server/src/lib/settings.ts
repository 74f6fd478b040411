import { z } from 'zod';
import { OutboundUrl } from './addresses.ts';
import { AppError } from './errors.ts';
import { describeIssues } from './schemas.ts';

const HeaderText = z
  .string()
  .trim()
  .regex(/^[ -~]*$/, 'must be one line of ASCII characters');

const Settings = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must start with postgres://')
    .optional(),
  GOLDTRACE_ADMIN_KEY: z
    .string()
    .regex(/^[!-~]{16,}$/, 'must have at least 16 characters and no spaces. Try `openssl rand -hex 24`')
    .optional(),
  GOLDTRACE_SECRET_KEY: z
    .string()
    .regex(/^[!-~]{32,}$/, 'must have at least 32 characters and no spaces. Try `openssl rand -hex 32`')
    .optional(),
  GOLDTRACE_PUBLIC_URL: z.url({ protocol: /^https?$/ }).optional(),
  GOLDTRACE_JUDGE_MODEL: z.string().optional(),
  GOLDTRACE_JUDGE_PROVIDER: z.string().optional(),
  GOLDTRACE_CONCURRENCY: z.coerce.number().int().min(1).max(1000).default(8),
  GOLDTRACE_REQUESTS_PER_MINUTE: z.coerce.number().int().min(1).max(1_000_000).optional(),
  GOLDTRACE_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  OPENAI_BASE_URL: OutboundUrl.optional(),
  OPENAI_API_KEY: HeaderText.optional(),
  OPENAI_ORG_ID: HeaderText.optional(),
  OPENAI_PROJECT_ID: HeaderText.optional(),
  ANTHROPIC_BASE_URL: OutboundUrl.optional(),
  ANTHROPIC_API_KEY: HeaderText.optional(),
});
export type Settings = z.infer<typeof Settings>;

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  // Compose passes a variable that is not set as an empty one.
  const parsed = Settings.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!parsed.success) throw new AppError('invalid_input', describeIssues(parsed.error));
  return parsed.data;
}
