import { setFlagsFromString } from 'node:v8';

/** For a process that works on files. V8 would let its heap grow to four times what is in use before it collects. */
export function collectGarbageEarly(): void {
  setFlagsFromString('--heap-growing-percent=40');
}
