export * from './check.ts';
export * from './engine.ts';
export type * from './request.ts';
export type { Plan, Step } from './plan.ts';
export type { Project } from './project.ts';
