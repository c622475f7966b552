// Marks, in the contents list, the section being read.
addEventListener("DOMContentLoaded", () => {
  const links = [...document.querySelectorAll(".bp-contents a")];
  const headingOf = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)));

  function mark() {
    const current = links.findLast((link) => headingOf(link).getBoundingClientRect().top < innerHeight / 4);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  }

  addEventListener("scroll", mark, { passive: true });
  mark();
});
