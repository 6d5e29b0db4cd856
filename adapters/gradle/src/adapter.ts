import {
  digestOf,
  type Adapter,
  type Ecosystem,
  type Module,
  type WorkspaceView,
} from '@affected/core';
import type { Build } from './build.ts';
import type { Builds } from './builds.ts';
import { DetektSuite } from './detekt.ts';
import { layoutOf, type Layout } from './layout.ts';
import type { Model } from './protocol.ts';
import { sketchOf } from './sketch.ts';
import { JVM_SOURCE, Sources } from './sources.ts';
import { GradleSuite } from './suite.ts';
import { TestIndex } from './test-index.ts';
import { Units } from './units.ts';

/** What is derived from a model. It holds until one of the build's files comes or goes, or the setting changes. */
interface Derived {
  files: ReadonlySet<string>;
  setting: string;
  layout: Layout;
  units: Units;
}

/** Java, Kotlin and Android projects built with Gradle. */
export class GradleAdapter implements Adapter {
  readonly #builds: Builds;
  readonly #derived = new WeakMap<Model, Derived>();
  #sources: Sources | undefined;
  #tests: TestIndex | undefined;

  constructor(builds: Builds) {
    this.#builds = builds;
  }

  isSource(path: string): boolean {
    return JVM_SOURCE.test(path);
  }

  async describe(view: WorkspaceView, earlier: readonly Module[]): Promise<Ecosystem> {
    const sources = (this.#sources ??= new Sources(view)).at(view);
    const builds = await this.#builds.outermost(view);
    const parts: Ecosystem[] = [];
    const modules = (): Module[] => parts.flatMap((part) => part.modules);
    for (const { build, model } of builds) {
      if (model)
        parts.push(this.#describe(build, model, view, [...earlier, ...modules()], sources));
    }
    // A build comes before those that it includes, and its sketch must see theirs.
    for (const { build } of builds.filter(({ model }) => !model).reverse()) {
      const learn = (): Promise<void> => this.#builds.learn(build, view);
      parts.unshift(sketchOf(build, view, [...earlier, ...modules()], sources, learn));
    }
    if (parts.length === 1 && parts[0]) return parts[0];
    return {
      modules: modules(),
      imports: new Map(parts.flatMap(({ imports }) => [...imports])),
      suites: parts.flatMap(({ suites }) => suites),
    };
  }

  close(): Promise<void> {
    return this.#builds.close();
  }

  #describe(
    build: Build,
    model: Model,
    view: WorkspaceView,
    earlier: readonly Module[],
    sources: Sources,
  ): Ecosystem {
    const today = new Date().toDateString();
    const { kinds } = view.contextOf(build.rootModule);
    const setting = digestOf([view.settings, kinds, earlier, today]);
    let known = this.#derived.get(model);
    if (known?.setting !== setting || !holdsFor(view.files, known)) {
      const layout = layoutOf(build, model, view, earlier, sources);
      const units = new Units(layout, sources, (this.#tests ??= new TestIndex(sources)), today);
      known = { files: view.files, setting, layout, units };
      this.#derived.set(model, known);
    }
    known.files = view.files;
    const { layout, units } = known;
    const suite = new GradleSuite(build, layout, units.at(view), view, sources);
    const detekt = new DetektSuite(build, layout, view, sources);
    const suites = detekt.modules.length > 0 ? [suite, detekt] : [suite];
    return { modules: layout.modules.own, imports: suite.imports, suites };
  }
}

function holdsFor(now: ReadonlySet<string>, { files: before, layout }: Derived): boolean {
  const keeps = (from: ReadonlySet<string>, to: ReadonlySet<string>): boolean =>
    [...from].every((file) => to.has(file) || layout.reach.isApart(file));
  return now === before || (keeps(now, before) && keeps(before, now));
}
