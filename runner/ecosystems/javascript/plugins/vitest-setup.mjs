// Runs before each of Vitest's test files. Vitest reports a fixture's error as the test's error, so
// this marks fixture errors for vitest-reporter.mjs.

function markAsFixtureError(thrown) {
  const error = Object.isExtensible(thrown) ? thrown : new Error(String(thrown));
  return Object.assign(error, { faultlineFixture: true });
}

// Wraps a fixture so that its errors are marked. A definition is a value, a function, or a pair of
// either with its options.
function wrapFixture(definition) {
  if (Array.isArray(definition) && typeof definition[0] === 'function') {
    return [wrapFixture(definition[0]), ...definition.slice(1)];
  }
  if (typeof definition !== 'function') return definition;
  const fixture = async (...args) => {
    try {
      return await definition(...args);
    } catch (thrown) {
      throw markAsFixtureError(thrown);
    }
  };
  // Vitest reads a fixture's dependencies from its source.
  return Object.assign(fixture, { toString: () => definition.toString() });
}

function wrapFixtures(fixtures) {
  return Object.fromEntries(Object.entries(fixtures).map(([name, each]) => [name, wrapFixture(each)]));
}

function watchExtensions(test) {
  const extend = test?.extend;
  if (!extend || extend.faultline) return test;
  test.extend = function (first, ...rest) {
    const named = typeof first === 'string';
    return watchExtensions(
      extend.call(this, named ? first : wrapFixtures(first), ...rest.map(wrapFixture)),
    );
  };
  test.extend.faultline = true;
  return test;
}

const api = Reflect.get(globalThis, '__vitest_index__');
watchExtensions(api?.test);
watchExtensions(api?.it);
