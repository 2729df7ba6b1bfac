import { errorForms } from '@blotter/a2a';
import type { BlotterError } from '@blotter/errors';

export const presidioError = (error: BlotterError) => ({
  status: errorForms(error).http,
  body: { error: error.message },
});
