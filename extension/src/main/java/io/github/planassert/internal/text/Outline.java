package io.github.planassert.internal.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A tree of labels, cut down to what surrounds its marked lines.
 *
 * @param aside what stands to the right of the label, such as a size
 */
public record Outline(String label, String aside, boolean marked, List<Outline> children) {
  private static final int MOST_MARKS = 6;

  /** The tree with at most this many of its own lines, and a note wherever others were cut. */
  public Outline trimmed(int mostLines) {
    IdentityHashMap<Outline, Outline> parents = new IdentityHashMap<>();
    List<Outline> marks = new ArrayList<>();
    index(parents, marks);
    if (parents.size() < mostLines) {
      return this;
    }
    Set<Outline> kept = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Outline> nearest =
        new ArrayDeque<>(
            marks.isEmpty() ? List.of(this) : marks.subList(0, Math.min(MOST_MARKS, marks.size())));
    while (!nearest.isEmpty() && kept.size() < mostLines) {
      Outline line = nearest.remove();
      if (kept.add(line)) {
        // The first few inputs of a wide union say as much as all of them.
        line.children.stream().limit(MOST_MARKS).forEach(nearest::add);
        Optional.ofNullable(parents.get(line)).ifPresent(nearest::add);
      }
    }
    List<Outline> tops = keep(kept);
    return kept.contains(this) ? tops.get(0) : new Outline("...", "", false, tops);
  }

  private void index(IdentityHashMap<Outline, Outline> parents, List<Outline> marks) {
    if (marked) {
      marks.add(this);
    }
    for (Outline child : children) {
      parents.put(child, this);
      child.index(parents, marks);
    }
  }

  /** This line if it is kept; otherwise the topmost kept lines below it. */
  private List<Outline> keep(Set<Outline> kept) {
    List<Outline> below = new ArrayList<>();
    int cut = 0;
    for (Outline child : children) {
      List<Outline> remains = child.keep(kept);
      if (remains.isEmpty()) {
        cut++;
      } else if (kept.contains(child) || !kept.contains(this)) {
        below.addAll(remains);
      } else {
        below.add(new Outline("...", "", false, remains));
      }
    }
    if (!kept.contains(this)) {
      return below;
    }
    if (cut > 0) {
      below.add(new Outline(cut == 1 ? "..." : "... " + cut + " more", "", false, List.of()));
    }
    return List.of(new Outline(label, aside, marked, below));
  }
}
