import Activity from '@lucide/svelte/icons/activity';
import AlarmClock from '@lucide/svelte/icons/alarm-clock';
import Bell from '@lucide/svelte/icons/bell';
import CalendarClock from '@lucide/svelte/icons/calendar-clock';
import ChartLine from '@lucide/svelte/icons/chart-line';
import CircleDollarSign from '@lucide/svelte/icons/circle-dollar-sign';
import Database from '@lucide/svelte/icons/database';
import EyeOff from '@lucide/svelte/icons/eye-off';
import FlaskConical from '@lucide/svelte/icons/flask-conical';
import Folders from '@lucide/svelte/icons/folders';
import GitCompare from '@lucide/svelte/icons/git-compare';
import Inbox from '@lucide/svelte/icons/inbox';
import KeyRound from '@lucide/svelte/icons/key-round';
import MessageSquareText from '@lucide/svelte/icons/message-square-text';
import MessagesSquare from '@lucide/svelte/icons/messages-square';
import Plug from '@lucide/svelte/icons/plug';
import Radar from '@lucide/svelte/icons/radar';
import Scale from '@lucide/svelte/icons/scale';
import ScrollText from '@lucide/svelte/icons/scroll-text';
import ShieldCheck from '@lucide/svelte/icons/shield-check';
import SquarePen from '@lucide/svelte/icons/square-pen';
import UserRoundCog from '@lucide/svelte/icons/user-round-cog';
import Users from '@lucide/svelte/icons/users';
import Wallet from '@lucide/svelte/icons/wallet';
import Webhook from '@lucide/svelte/icons/webhook';
import type { Component } from 'svelte';
import type { Permission } from '../api/types.ts';
import type { Icon } from '../ui/types.ts';

type Lazy<Props extends Record<string, unknown>> = () => Promise<{ default: Component<Props> }>;

export interface Section {
  slug: string;
  label: string;
  icon: Icon;
  needs?: Permission;
  /** The slug of the section that it is reached from. It has no entry of its own in the menu. */
  under?: string;
  /** It is one of a row of tabs, which the section that it is under begins. */
  tab?: boolean;
  /** The page at `/slug`. */
  index: Lazy<Record<string, never>>;
  /** The page at `/slug/ID`. */
  detail?: Lazy<{ id: string }>;
}

/** The navigation, and with it every route. `Settings` is one entry of the menu, and has a menu of its own. */
export const NAVIGATION: Record<string, Section[]> = {
  Home: [
    { slug: 'overview', label: 'Overview', icon: ChartLine, index: () => import('../overview/OverviewPage.svelte') },
    { slug: 'review', label: 'Review', icon: Inbox, index: () => import('../review/ReviewPage.svelte') },
    {
      slug: 'alerts',
      label: 'Alerts',
      icon: Bell,
      index: () => import('../alerts/AlertsPage.svelte'),
      detail: () => import('../alerts/AlertPage.svelte'),
    },
  ],
  Production: [
    {
      slug: 'traces',
      label: 'Traces',
      icon: Activity,
      index: () => import('../traces/TracesPage.svelte'),
      detail: () => import('../traces/TracePage.svelte'),
    },
    {
      slug: 'sessions',
      label: 'Sessions',
      icon: MessagesSquare,
      under: 'traces',
      tab: true,
      index: () => import('../activity/SessionsPage.svelte'),
      detail: () => import('../activity/SessionPage.svelte'),
    },
    {
      slug: 'users',
      label: 'Users',
      icon: Users,
      under: 'traces',
      tab: true,
      index: () => import('../activity/UsersPage.svelte'),
      detail: () => import('../activity/UserPage.svelte'),
    },
    {
      slug: 'features',
      label: 'Features',
      icon: GitCompare,
      index: () => import('../versions/FeaturesPage.svelte'),
      detail: () => import('../versions/FeaturePage.svelte'),
    },
  ],
  Evaluation: [
    {
      slug: 'datasets',
      label: 'Datasets',
      icon: Database,
      index: () => import('../datasets/DatasetsPage.svelte'),
      detail: () => import('../datasets/DatasetPage.svelte'),
    },
    {
      slug: 'prompts',
      label: 'Prompts',
      icon: MessageSquareText,
      index: () => import('../prompts/PromptsPage.svelte'),
      detail: () => import('../prompts/PromptPage.svelte'),
    },
    {
      slug: 'playground',
      label: 'Playground',
      icon: SquarePen,
      needs: 'edit',
      index: () => import('../playground/PlaygroundPage.svelte'),
    },
    {
      slug: 'runs',
      label: 'Runs',
      icon: FlaskConical,
      index: () => import('../runs/RunsPage.svelte'),
      detail: () => import('../runs/RunPage.svelte'),
    },
    {
      slug: 'release-checks',
      label: 'Release checks',
      icon: ShieldCheck,
      index: () => import('../releases/ReleaseChecksPage.svelte'),
      detail: () => import('../releases/ReleaseCheckPage.svelte'),
    },
    {
      slug: 'judges',
      label: 'Judges',
      icon: Scale,
      index: () => import('../judges/JudgesPage.svelte'),
      detail: () => import('../judges/JudgePage.svelte'),
    },
    {
      slug: 'labelling',
      label: 'Label outputs',
      icon: Scale,
      needs: 'edit',
      under: 'judges',
      index: () => import('../judges/labels/LabellingPage.svelte'),
    },
    {
      slug: 'pairwise',
      label: 'Pairwise comparisons',
      icon: Scale,
      under: 'runs',
      index: () => import('../judges/pairwise/PairwiseListPage.svelte'),
      detail: () => import('../judges/pairwise/PairwisePage.svelte'),
    },
    {
      slug: 'comparison',
      label: 'Compare runs',
      icon: FlaskConical,
      under: 'runs',
      index: () => import('../runs/comparison/ComparisonPage.svelte'),
    },
    {
      slug: 'baselines',
      label: 'Recorded baselines',
      icon: ShieldCheck,
      under: 'release-checks',
      index: () => import('../releases/baselines/BaselinesPage.svelte'),
      detail: () => import('../releases/baselines/BaselinePage.svelte'),
    },
    {
      slug: 'schedules',
      label: 'Schedules',
      icon: AlarmClock,
      under: 'runs',
      tab: true,
      index: () => import('../schedules/SchedulesPage.svelte'),
    },
  ],
  Settings: [
    {
      slug: 'all-projects',
      label: 'Projects',
      icon: Folders,
      needs: 'admin',
      index: () => import('../access/ProjectsPage.svelte'),
    },
    {
      slug: 'members',
      label: 'Members',
      icon: UserRoundCog,
      needs: 'admin',
      index: () => import('../access/MembersPage.svelte'),
    },
    {
      slug: 'keys',
      label: 'API keys',
      icon: KeyRound,
      needs: 'admin',
      index: () => import('../access/KeysPage.svelte'),
    },
    {
      slug: 'connections',
      label: 'Providers',
      icon: Plug,
      needs: 'admin',
      index: () => import('../connections/ConnectionsPage.svelte'),
    },
    {
      slug: 'monitors',
      label: 'Monitors',
      icon: Radar,
      index: () => import('../monitors/MonitorsPage.svelte'),
      detail: () => import('../monitors/MonitorPage.svelte'),
    },
    {
      slug: 'webhooks',
      label: 'Webhooks',
      icon: Webhook,
      needs: 'admin',
      index: () => import('../alerts/webhooks/WebhooksPage.svelte'),
      detail: () => import('../alerts/webhooks/WebhookPage.svelte'),
    },
    {
      slug: 'prices',
      label: 'Prices',
      icon: CircleDollarSign,
      needs: 'admin',
      index: () => import('../settings/PricesPage.svelte'),
    },
    {
      slug: 'budget',
      label: 'Budget',
      icon: Wallet,
      needs: 'admin',
      index: () => import('../budget/BudgetPage.svelte'),
    },
    {
      slug: 'redaction',
      label: 'Redaction',
      icon: EyeOff,
      needs: 'admin',
      index: () => import('../settings/RedactionPage.svelte'),
    },
    {
      slug: 'retention',
      label: 'Retention',
      icon: CalendarClock,
      needs: 'admin',
      index: () => import('../settings/RetentionPage.svelte'),
    },
    {
      slug: 'audit-log',
      label: 'Audit log',
      icon: ScrollText,
      needs: 'admin',
      index: () => import('../access/AuditLogPage.svelte'),
    },
  ],
};

export const HOME = '/overview';

export const SECTIONS = Object.values(NAVIGATION).flat();

export function sectionAt(path: string): Section | undefined {
  return SECTIONS.find(({ slug }) => slug === path.split('/')[1]);
}
