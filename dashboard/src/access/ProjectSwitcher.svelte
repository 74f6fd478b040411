<script lang="ts">
  import { router } from '../app/router.svelte.ts';
  import { sectionAt } from '../app/sections.ts';
  import { session } from '../app/session.svelte.ts';
  import SelectField from '../ui/SelectField.svelte';
  import { refreshSession } from './api.ts';

  const projects = $derived(session.current?.projects ?? []);
  const options = $derived([
    ...(session.project ? [] : [{ value: '0', label: 'Choose a project' }]),
    ...projects.map(({ id, name }) => ({
      value: String(id),
      label: projects.some((other) => other.name === name && other.id !== id) ? `${name} (${id})` : name,
    })),
  ]);

  /** The kind of page carries over. Its item and its filters belong to the project that is left. */
  function switchTo(id: string): void {
    const project = projects.find((one) => String(one.id) === id);
    const section = sectionAt(router.place.path);
    const stays = section && !section.under && project?.permissions.includes(section.needs ?? 'read');
    router.go(router.href(stays ? `/${section.slug}` : '/', {}, Number(id)));
  }

  /** Projects and roles may have changed while the tab was hidden. If the server is away, the page says so itself. */
  function onvisibilitychange(): void {
    if (!document.hidden) refreshSession().catch(() => undefined);
  }
</script>

<svelte:document {onvisibilitychange} />

<SelectField label="Project" hideLabel {options} bind:value={() => String(session.projectId), switchTo} />
