/**
 * @file
 * Keeps the whole of a page up to date in place, while it says that it does.
 */

((Drupal, once) => {
  const LONGEST_PAUSE = 2000;
  // A large site's server is kept busy for no more than a fifth of the time.
  const REST_PER_WAIT = 4;
  const PATIENCE = 30000;

  // The attributes that the server last gave each of its nodes. What scripts
  // and the user have added is not in here, and so stays.
  const served = new WeakMap();
  let shownAt = new Date();
  let leftAt = 0;

  const attributesOf = (node) =>
    new Map([...(node.attributes ?? [])].map((a) => [a.name, a.value]));

  const isSame = (a, b) =>
    a.nodeName === b.nodeName &&
    a.dataset?.key === b.dataset?.key &&
    a.getAttribute?.('name') === b.getAttribute?.('name');

  function remember(node) {
    served.set(node, attributesOf(node));
    node.childNodes.forEach(remember);
  }

  function updateAttributes(node, fresh) {
    const before = served.get(node);
    const now = attributesOf(fresh);
    before.forEach((value, name) => now.has(name) || node.removeAttribute(name));
    now.forEach(
      (value, name) =>
        before.get(name) === value || node.setAttribute(name, value),
    );
    served.set(node, now);
  }

  // Nodes stay where they can, and with them focus, selection and open details.
  function update(node, fresh) {
    if (node.nodeType !== Node.ELEMENT_NODE) {
      if (node.nodeValue !== fresh.nodeValue) {
        node.nodeValue = fresh.nodeValue;
      }
      return;
    }
    // The server tells a run's result only once.
    if (fresh.dataset.key === 'result' && fresh.children.length === 0) {
      return;
    }
    updateAttributes(node, fresh);
    const left = [...node.childNodes].filter((old) => served.has(old));
    let previous = null;
    [...fresh.childNodes].forEach((child) => {
      const index = left.findIndex((old) => isSame(old, child));
      // Blank text is no reason to drop what comes before it.
      const isKept =
        index === 0 || (index > 0 && child.nodeType === Node.ELEMENT_NODE);
      if (isKept) {
        left.splice(0, index).forEach((old) => old.remove());
        previous = left.shift();
        update(previous, child);
      } else {
        remember(child);
        node.insertBefore(
          child,
          previous ? previous.nextSibling : node.firstChild,
        );
        previous = child;
      }
    });
    left.forEach((old) => old.remove());
  }

  // In place of the words that the page follows. The next update undoes it.
  function admit(trouble) {
    const time = { '@time': shownAt.toLocaleTimeString() };
    document.querySelector('.drucron-following').firstChild.nodeValue =
      `${trouble} ${Drupal.t('It shows how things stood at @time.', time)}`;
  }

  // Returns whether it is worth asking again.
  async function refresh(root) {
    const response = await fetch(window.location.href, {
      signal: AbortSignal.timeout(PATIENCE),
    });
    if (response.status >= 500 || response.status === 429) {
      throw new Error(response.statusText);
    }
    const fresh = new DOMParser()
      .parseFromString(await response.text(), 'text/html')
      .querySelector('.drucron-page');
    if (!fresh) {
      admit(
        response.status === 404
          ? Drupal.t('This page has stopped following: its subject is gone.')
          : Drupal.t('This page has stopped following: log in, and reload it.'),
      );
      return false;
    }
    update(root, fresh);
    Drupal.attachBehaviors(root);
    shownAt = new Date();
    return root.querySelector('.drucron-following') !== null;
  }

  function follow(root, pause) {
    setTimeout(async () => {
      const asked = Date.now();
      let goesOn = true;
      // A request would take the messages that are meant for the next page.
      if (!document.hidden && asked - leftAt > PATIENCE) {
        goesOn = await refresh(root).catch(() => {
          admit(Drupal.t('The site does not answer. This page keeps asking.'));
          return true;
        });
      }
      if (goesOn) {
        const rest = Math.min(REST_PER_WAIT * (Date.now() - asked), PATIENCE);
        follow(root, Math.max(Math.min(2 * pause, LONGEST_PAUSE), rest));
      }
    }, pause);
  }

  // Now, before Drupal's behaviors have added anything.
  once('drucron-follow', '.drucron-following').forEach((words) => {
    const root = words.closest('.drucron-page');
    remember(root);
    follow(root, 250);
    window.addEventListener('beforeunload', () => {
      leftAt = Date.now();
    });
    window.addEventListener('pageshow', () => {
      leftAt = 0;
    });
    // Drupal's "select all" knows only the rows that the page began with.
    root.addEventListener('change', ({ target }) => {
      const all = target.closest('th.select-all')?.closest('table');
      all?.querySelectorAll('td [type=checkbox]').forEach((box) => {
        box.checked = target.checked;
      });
    });
  });
})(Drupal, once);
