/**
 * @file
 * Keeps a page up to date in place, for as long as its job waits or runs.
 */

((Drupal, once) => {
  const LONGEST_PAUSE = 2000;

  const isSame = (a, b) =>
    a.nodeName === b.nodeName && a.dataset?.key === b.dataset?.key;

  // Nodes stay where they can, and with them focus, selection and open details.
  function update(node, fresh) {
    if (node.nodeType !== Node.ELEMENT_NODE) {
      if (node.nodeValue !== fresh.nodeValue) {
        node.nodeValue = fresh.nodeValue;
      }
      return;
    }
    [...fresh.attributes]
      .filter(({ name, value }) => node.getAttribute(name) !== value)
      .forEach(({ name, value }) => node.setAttribute(name, value));
    const left = [...node.childNodes];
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
        node.insertBefore(
          child,
          previous ? previous.nextSibling : node.firstChild,
        );
        previous = child;
      }
    });
    left.forEach((old) => old.remove());
  }

  async function refresh() {
    const response = await fetch(window.location.href);
    if (!response.ok) {
      return;
    }
    const page = new DOMParser().parseFromString(
      await response.text(),
      'text/html',
    );
    page.querySelectorAll('[data-drucron-live]').forEach((fresh) => {
      const name = fresh.dataset.drucronLive;
      const region = document.querySelector(`[data-drucron-live="${name}"]`);
      // The server tells a run's result only once.
      if (region && (name !== 'result' || fresh.children.length > 0)) {
        update(region, fresh);
      }
    });
  }

  function follow(pause) {
    if (document.querySelector('.drucron-following')) {
      setTimeout(async () => {
        if (!document.hidden) {
          // A server that is away for now is asked again.
          await refresh().catch(() => {});
        }
        follow(Math.min(2 * pause, LONGEST_PAUSE));
      }, pause);
    }
  }

  Drupal.behaviors.drucronFollow = {
    attach(context) {
      once('drucron-follow', '.drucron-following', context).forEach(() =>
        follow(250),
      );
    },
  };
})(Drupal, once);
