<script lang="ts">
  import UserPlus from '@lucide/svelte/icons/user-plus';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { formatTime } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Copyable from '../ui/Copyable.svelte';
  import Opener from '../ui/Opener.svelte';
  import ListPage from '../ui/ListPage.svelte';
  import { accessQueries, type IssuedLink } from './api.ts';
  import Invitations from './Invitations.svelte';
  import InviteDialog from './InviteDialog.svelte';
  import MemberDialog from './MemberDialog.svelte';

  const members = createInfiniteQuery(accessQueries.members);
  let issued: (IssuedLink & { title: string }) | undefined = $state.raw();

  const onissued = (title: string, link: IssuedLink): void => void (issued = { ...link, title });
</script>

<ListPage
  title="Members"
  lead="The people who can open this project. Goldtrace sends no email."
  adds="Invite"
  icon={UserPlus}
  needs="admin"
  query={members}
  keyOf={({ userId }) => userId}
>
  {#snippet dialog(onclose)}<InviteDialog {onclose} {onissued} />{/snippet}

  {#if issued}
    <Card
      title={issued.title}
      note="Copy it now and pass it on privately. It works once, until {formatTime(issued.expiresAt)}."
    >
      {#snippet actions()}<Button onclick={() => (issued = undefined)}>Done</Button>{/snippet}
      <Copyable text={new URL(issued.path, location.href).href} label="Copy the link" />
    </Card>
  {/if}

  {#snippet head()}<th>Name</th><th>Role</th><th><span class="visually-hidden">Actions</span></th>{/snippet}
  {#snippet cells(member)}
    <td class="main">
      <span class="truncate" dir="auto">{member.name}</span>
      <span class="truncate note">{member.email ?? 'Signs in with the link that the server prints'}</span>
    </td>
    <td><Badge label={member.role} /></td>
    <td class="number">
      {#if !member.isOwner}
        <Opener label="Manage" variant="ghost" needs="admin">
          {#snippet dialog(onclose)}<MemberDialog {member} {onclose} {onissued} />{/snippet}
        </Opener>
      {/if}
    </td>
  {/snippet}
  {#snippet empty()}<p class="note">Nobody is a member yet.</p>{/snippet}
  {#snippet below()}<Invitations />{/snippet}
</ListPage>
