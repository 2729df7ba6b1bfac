export { Engine, type CommandFor, type Delivery } from './engine';
export { Dispatcher, Waker, type WorkOrder } from './ports';
