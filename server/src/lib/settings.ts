import { z } from 'zod';
import { AppError } from './errors.ts';
import { describeIssues } from './schemas.ts';

const Settings = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must start with postgres://')
    .optional(),
  GOLDTRACE_ADMIN_KEY: z
    .string()
    .regex(/^[!-~]{16,}$/, 'must have at least 16 characters and no spaces. Try `openssl rand -hex 24`')
    .optional(),
  GOLDTRACE_PUBLIC_URL: z.url({ protocol: /^https?$/ }).optional(),
  GOLDTRACE_JUDGE_MODEL: z.string().optional(),
  GOLDTRACE_CONCURRENCY: z.coerce.number().int().min(1).max(1000).default(8),
  GOLDTRACE_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  OPENAI_BASE_URL: z.url({ protocol: /^https?$/ }).optional(),
  OPENAI_API_KEY: z.string().optional(),
});
export type Settings = z.infer<typeof Settings>;

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  // Compose passes a variable that is not set as an empty one.
  const parsed = Settings.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!parsed.success) throw new AppError('invalid_input', describeIssues(parsed.error));
  return parsed.data;
}
