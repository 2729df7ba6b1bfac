export { Engine } from './engine';
export { Dispatcher, Waker, type WorkOrder } from './ports';
