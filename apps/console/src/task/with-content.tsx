import type { ReactNode } from 'react';
import { useContent } from '../api/queries';
import type { Summary, Task } from '../api/types';
import { Loaded } from '../ui/states';

export const WithContent = ({ summary, children }: { summary: Summary; children: (task: Task) => ReactNode }) => (
  <Loaded query={useContent(summary)}>{children}</Loaded>
);
