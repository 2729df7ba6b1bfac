import { Component, type ReactNode } from 'react';
import { ErrorNote } from './states';

/** Keeps a fault in one view from blanking the rest. */
export class Boundary extends Component<{ children: ReactNode; fallback?: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError({ message }: Error) {
    return { error: new Error(`This could not be shown (${message}). Reload the page to try again.`) };
  }

  override render() {
    const { error } = this.state;
    return error ? (this.props.fallback ?? <ErrorNote error={error} />) : this.props.children;
  }
}
