import { test as base } from 'vitest';
import { createClient } from './client.ts';
import { createInstallation } from './installation.ts';
import { startModel } from './model.ts';

const installing =
  (options) =>
  async ({ model }, use) => {
    const installation = await createInstallation(model, options);
    await use(installation);
    await installation.remove();
  };

const newProject = async ({ server, task }, use) => {
  const { adminKey } = await server.api.post('/api/projects', { name: task.name.slice(0, 200) });
  await use(createClient(server.url, adminKey));
};

export const test = base.extend({
  fileModel: [
    async ({}, use) => {
      const model = await startModel();
      await use(model);
      model.close();
    },
    { scope: 'file' },
  ],
  server: [
    async ({ fileModel }, use) => {
      const installation = await createInstallation(fileModel);
      await use(await installation.serve());
      await installation.remove();
    },
    { scope: 'file' },
  ],
  model: ({ fileModel }, use) => use(fileModel.reset()),
  api: newProject,
  otherApi: newProject,
  installation: installing(),
  freshInstallation: installing({ fresh: true }),
});
