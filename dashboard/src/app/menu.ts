import { NAVIGATION, type Section, SECTIONS } from './sections.ts';
import { session } from './session.svelte.ts';

export const isAllowed = ({ needs }: Section): boolean => !needs || session.can(needs);

export const isSetting = (section: Section | undefined): boolean =>
  !!section && !!NAVIGATION.Settings?.includes(section);

export const settingsPages = (): Section[] => NAVIGATION.Settings?.filter(isAllowed) ?? [];

/** The row of tabs that a section is one of, or nothing if it stands alone. */
export function tabsAround(section: Section): Section[] {
  const first = section.tab ? section.under : section.slug;
  const tabs = SECTIONS.filter(({ slug, under, tab }) => slug === first || (tab && under === first)).filter(isAllowed);
  return tabs.length > 1 ? tabs : [];
}
