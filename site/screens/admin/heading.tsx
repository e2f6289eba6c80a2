import { Heading, type Link, Tabs } from '../../parts/page.js';

const LINKS: Link[] = [
  ['Players', '#/admin'],
  ['Class list', '#/admin/class-list'],
  ['New tournament', '#/admin/tournament'],
  ['Stock', '#/admin/stock'],
];

export function AdminHeading({ title, about }: { title: string; about: string }) {
  return (
    <>
      <Heading title={title} about={about} />
      <Tabs label="Admin" links={LINKS} />
    </>
  );
}
