import type { Files } from '../support/npm-workspace.ts';

export const IGNORED: Files = { '.gitignore': 'build/\n.gradle/\n.kotlin/\n' };

/** A JUnit 5 class with one test. */
export function javaTest(name: string, ...statements: string[]): string {
  return `package shop;

import static org.junit.jupiter.api.Assertions.*;

class ${name} {
  @org.junit.jupiter.api.Test
  void works() throws Exception {
${statements.map((statement) => `    ${statement}\n`).join('')}  }
}
`;
}

export function javaClass(name: string, body: string): string {
  return `package shop;\n\npublic class ${name} {\n  ${body}\n}\n`;
}

/** A statement that waits at one of a gate's pipes. */
export function waitAt(pipe: string): string {
  return `try (var pipe = new java.io.FileInputStream(${JSON.stringify(pipe)})) { pipe.read(); }`;
}

export function mainFile(dir: string, name: string): string {
  return `${dir}/src/main/java/shop/${name}.java`;
}

export function testFile(dir: string, name: string): string {
  return `${dir}/src/test/java/shop/${name}.java`;
}

export const QUICK_JVM =
  '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote';

/** Only the Kotlin compiler needs the room. */
export const PROPERTIES = `org.gradle.configuration-cache=true
org.gradle.jvmargs=-Xmx1g -XX:MaxMetaspaceSize=1g ${QUICK_JVM}
kotlin.compiler.execution.strategy=in-process
`;

export const JUNIT_5 = [
  'org.junit.jupiter:junit-jupiter:5.10.1',
  'org.junit.platform:junit-platform-launcher:1.10.1',
];

/** A root script that makes every project but `droid` a Java library tested with JUnit 5. */
export const JAVA_ROOT = `subprojects {
  repositories { mavenCentral() }
  tasks.withType(Test).configureEach {
    useJUnitPlatform()
    jvmArgs '${QUICK_JVM}'.tokenize()
  }
  if (name == 'droid') return
  apply plugin: 'java-library'
  dependencies { ${JUNIT_5.map((library) => `testImplementation '${library}'`).join('; ')} }
}
`;
