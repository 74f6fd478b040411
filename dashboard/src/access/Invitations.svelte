<script lang="ts">
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { createAction } from '../api/cache.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import List from '../ui/List.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import { accessCommands, accessQueries } from './api.ts';

  const invitations = createInfiniteQuery(accessQueries.invitations);
  const withdrawal = createAction(accessCommands.withdrawInvitation, toasts.error);
</script>

<Card title="Open invitations" flush>
  <List query={invitations}>
    {#snippet children(items)}
      <Table label="Open invitations">
        {#snippet head()}
          <th>Email</th><th>Role</th><th class="wide-only">Expires</th>
          <th><span class="visually-hidden">Actions</span></th>
        {/snippet}
        {#each items as { id, email, role, expiresAt } (id)}
          <tr>
            <td class="main"><span class="truncate" dir="auto">{email}</span></td>
            <td><Badge label={role} /></td>
            <td class="wide-only muted"><Time value={expiresAt} /></td>
            <td class="number"><Button variant="ghost" onclick={() => withdrawal.mutate(id)}>Withdraw</Button></td>
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}<p class="note">None. Invite a reviewer, and pass the link on to them.</p>{/snippet}
  </List>
</Card>

<style>
  p {
    padding: var(--space-4);
  }
</style>
