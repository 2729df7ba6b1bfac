import type { ShownTask, Update, Webhook } from '@blotter/tasks';
import type { MetadataKey } from './dialect';
import { V03, V1 } from './negotiate';

/** 0.3 posts the whole task, and 1.0 the update alone. */
export const postsWholeTask = ({ format }: Webhook): boolean => format.endsWith('/0.3');

/** The request that tells a webhook of an update, in the version and with the metadata key that it was set up with. */
export function notificationOf(webhook: Webhook, eventId: string, news: ShownTask | Update) {
  const key = webhook.format.split('/')[0] as MetadataKey;
  const { token, authentication: { schemes: [scheme] = [], credentials } = {} } = webhook;
  return {
    headers: {
      'content-type': postsWholeTask(webhook) ? 'application/json' : 'application/a2a+json',
      // A delivery may be repeated, and keeps this id.
      'x-blotter-event-id': eventId,
      ...(token && { 'x-a2a-notification-token': token }),
      ...(scheme && credentials && { authorization: `${scheme} ${credentials}` }),
    },
    body: JSON.stringify('kind' in news ? V1.item(news, key) : V03.task(news, key)),
  };
}
