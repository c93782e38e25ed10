package faultline;

import java.util.Collection;
import java.util.concurrent.CopyOnWriteArrayList;

/** A RunNotifier's list of listeners, which starts with Faultline's listener. See Installer. */
public final class Junit4ListenerList extends CopyOnWriteArrayList<Object> {
  private static final long serialVersionUID = 1;

  public Junit4ListenerList() {
    if (Journal.claim("junit")) {
      add(new Junit4Listener());
    }
  }

  /** JUnit 4.11 and earlier copy the list with this constructor or the next one. */
  public Junit4ListenerList(Collection<?> listeners) {
    super(listeners);
  }

  public Junit4ListenerList(int capacity) {
    super();
  }
}
