// All that only a terminal needs. It is loaded when there is one, and never for a pipe.
export { LiveKeyboard } from './keyboard.ts'
export { LiveScreen } from './screen.ts'
