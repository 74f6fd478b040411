<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import Table from '../ui/Table.svelte';
  import { accessCommands, refreshSession } from './api.ts';
  import KeyCard from './KeyCard.svelte';
  import ProjectDialog from './ProjectDialog.svelte';
  import { roleWith } from './roles.ts';

  let created: { name: string; key: string } | undefined = $state.raw();

  async function create(name: string): Promise<void> {
    const { id, adminKey } = await accessCommands.createProject(name);
    if (adminKey) {
      created = { name, key: adminKey };
      return;
    }
    await refreshSession();
    router.go(router.href('/', {}, id));
  }

  async function rename(id: number, name: string): Promise<void> {
    await accessCommands.renameProject(id, name);
    await refreshSession();
  }
</script>

<Page title="Projects" lead="Each project has its own traces, datasets, members, keys and settings.">
  {#snippet actions()}
    <Opener label="New project" icon={Plus} variant="primary" needs="admin">
      {#snippet dialog(onclose)}
        <ProjectDialog
          title="New project"
          submitLabel="Create project"
          hint="The admins of {session.project?.name} become its admins."
          save={create}
          {onclose}
        />
      {/snippet}
    </Opener>
  {/snippet}

  {#if created}
    <KeyCard
      title="Sign in to “{created.name}” with this admin key"
      key={created.key}
      ondone={() => (created = undefined)}
    />
  {/if}

  <Card flush>
    <Table label="Projects">
      {#snippet head()}<th>Name</th><th>Your role</th><th><span class="visually-hidden">Actions</span></th>{/snippet}
      {#each session.current?.projects ?? [] as { id, name, permissions } (id)}
        <tr>
          <td class="main">
            <span class="name">
              <a class="truncate" href={router.href('/', {}, id)} dir="auto">{name}</a>
              {#if id === session.projectId}<Badge label="Current" tone="info" />{/if}
            </span>
          </td>
          <td><Badge label={roleWith(permissions)} /></td>
          <td class="number">
            {#if permissions.includes('admin')}
              <Opener label="Rename" variant="ghost">
                {#snippet dialog(onclose)}
                  <ProjectDialog
                    title="Rename “{name}”"
                    submitLabel="Rename project"
                    hint="Keys and links keep working."
                    initial={name}
                    save={(next) => rename(id, next)}
                    {onclose}
                  />
                {/snippet}
              </Opener>
            {/if}
          </td>
        </tr>
      {/each}
    </Table>
  </Card>
</Page>

<style>
  .name {
    display: grid;
    grid-template-columns: minmax(0, max-content) max-content;
    align-items: center;
    gap: var(--space-2);
    min-height: var(--control-height);
  }
  a {
    font-weight: var(--weight-medium);
  }
</style>
