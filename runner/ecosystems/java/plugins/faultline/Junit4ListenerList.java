package faultline;

import java.util.Collection;
import java.util.concurrent.CopyOnWriteArrayList;

/** The list of a RunNotifier's listeners, with ours in it from the start. See Installer. */
public final class Junit4ListenerList extends CopyOnWriteArrayList<Object> {
  private static final long serialVersionUID = 1;

  public Junit4ListenerList() {
    if (Journal.claim("junit")) {
      add(new Junit4Listener());
    }
  }

  /** JUnit 4.11 and earlier make their copies with the same class, by this or the next. */
  public Junit4ListenerList(Collection<?> listeners) {
    super(listeners);
  }

  public Junit4ListenerList(int capacity) {
    super();
  }
}
