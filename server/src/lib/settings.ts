import { z } from 'zod';
import { OutboundUrl } from './addresses.ts';
import { AppError } from './errors.ts';
import { describeIssues } from './schemas.ts';

const HeaderText = z
  .string()
  .trim()
  .regex(/^[ -~]*$/, 'must be one line of ASCII characters');

function wholeNumber(min: number, max: number): z.ZodCoercedNumber {
  const error = `must be a whole number from ${min} to ${max.toLocaleString('en')}`;
  return z.coerce.number({ error }).int({ error, abort: true }).min(min, error).max(max, error);
}

const listOf = <Item extends z.ZodType<string, string>>(item: Item) =>
  z
    .string()
    .transform((text) =>
      text
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean),
    )
    .pipe(z.array(item));

const ProxyRange = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), z.enum(['loopback', 'uniquelocal', 'none'])], {
  error: 'must be an address, a range such as 10.0.0.0/8, loopback, uniquelocal or none',
});

const Issuer = OutboundUrl.refine(
  (url) => /^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/.test(url),
  'must start with https://, unless the provider is on this machine',
);

const Settings = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, { error: 'must start with postgres://', abort: true })
    // The driver also takes a URL with a user and no host, for a Unix socket.
    .refine(
      (url) => URL.canParse(url.replace('@/', '@localhost/')),
      'is not a URL. Percent-encode the password, or give it as PGPASSWORD',
    )
    .optional(),
  GOLDTRACE_ADMIN_KEY: z
    .string()
    .regex(/^[!-~]{16,}$/, 'must have at least 16 characters and no spaces. Try `openssl rand -hex 24`')
    .optional(),
  GOLDTRACE_SECRET_KEY: z
    .string()
    .regex(/^[!-~]{32,}$/, 'must have at least 32 characters and no spaces. Try `openssl rand -hex 32`')
    .optional(),
  GOLDTRACE_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: 'must be a URL that starts with http:// or https://', abort: true })
    .regex(/^\w+:\/\/[^/@?#]+(\/[^?#]*)?$/, 'cannot have a user, a query or a fragment')
    .overwrite((url) => url.replace(/\/$/, ''))
    .optional(),
  GOLDTRACE_TRUSTED_PROXIES: listOf(ProxyRange)
    .default(['loopback', 'uniquelocal'])
    .transform((ranges) => ranges.filter((range) => range !== 'none')),
  GOLDTRACE_OIDC_ISSUER: Issuer.optional(),
  GOLDTRACE_OIDC_CLIENT_ID: z.string().optional(),
  GOLDTRACE_OIDC_CLIENT_SECRET: z.string().optional(),
  GOLDTRACE_OIDC_NAME: z.string().default('single sign-on'),
  GOLDTRACE_OIDC_DOMAINS: listOf(z.string().regex(z.regexes.domain, 'must be a domain, such as example.com')).default(
    [],
  ),
  GOLDTRACE_OIDC_ROLE: z.enum(['viewer', 'reviewer']).default('viewer'),
  GOLDTRACE_JUDGE_MODEL: z.string().optional(),
  GOLDTRACE_JUDGE_PROVIDER: z.string().optional(),
  GOLDTRACE_CONCURRENCY: wholeNumber(1, 1000).default(8),
  GOLDTRACE_REQUESTS_PER_MINUTE: wholeNumber(1, 1_000_000).optional(),
  GOLDTRACE_MODEL_TIMEOUT_SECONDS: wholeNumber(1, 3600).optional(),
  GOLDTRACE_DATABASE_TIMEOUT_SECONDS: wholeNumber(1, 86_400).default(30),
  GOLDTRACE_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  OPENAI_BASE_URL: OutboundUrl.optional(),
  OPENAI_API_KEY: HeaderText.optional(),
  OPENAI_ORG_ID: HeaderText.optional(),
  OPENAI_PROJECT_ID: HeaderText.optional(),
  ANTHROPIC_BASE_URL: OutboundUrl.optional(),
  ANTHROPIC_API_KEY: HeaderText.optional(),
});
export type Settings = z.infer<typeof Settings>;

const OIDC_NEEDS = ['GOLDTRACE_OIDC_ISSUER', 'GOLDTRACE_OIDC_CLIENT_ID', 'GOLDTRACE_PUBLIC_URL'] as const;

function checkOidc(settings: Settings): void {
  if (!settings.GOLDTRACE_OIDC_ISSUER && !settings.GOLDTRACE_OIDC_CLIENT_ID) return;
  const missing = OIDC_NEEDS.filter((name) => !settings[name]);
  if (missing.length) throw new AppError('invalid_input', `Single sign-on also needs ${missing.join(' and ')}.`);
}

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  // Compose passes a variable that is not set as an empty one.
  const parsed = Settings.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!parsed.success) throw new AppError('invalid_input', describeIssues(parsed.error));
  checkOidc(parsed.data);
  return parsed.data;
}

/** Those of the SDK and the other commands, and those that Kubernetes sets for a service named goldtrace. */
const READ_ELSEWHERE = /^GOLDTRACE_(URL|(API|DEVELOPER|RELEASE)_KEY|COMMIT|MODEL|PYTHON|(\w+_)?(PORT|SERVICE)(_\w+)?)$/;

export function unknownSettings(env: NodeJS.ProcessEnv): string[] {
  return Object.keys(env).filter(
    (name) => name.startsWith('GOLDTRACE_') && !(name in Settings.shape) && !READ_ELSEWHERE.test(name),
  );
}

export function locationOf({ DATABASE_URL }: Settings, dataDir: string): { url: string } | { dataDir: string } {
  return DATABASE_URL ? { url: DATABASE_URL } : { dataDir };
}
