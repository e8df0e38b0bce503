package io.replan.internal.compare;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A stored row with its sort keys. */
record Entry(Value row, List<Value> keys) {
  /** Whether the first {@code count} keys match. */
  boolean ties(Entry other, int count) {
    return firstOtherKey(other) >= count;
  }

  /** The position of the first key that does not match, or the number of keys if all do. */
  int firstOtherKey(Entry other) {
    int key = 0;
    while (key < keys.size() && keys.get(key).matches(other.keys.get(key))) {
      key++;
    }
    return key;
  }

  /** An upper estimate of the bytes of heap taken. */
  long weight() {
    long bytes = 64 + weight(row);
    for (Value key : keys) {
      bytes += weight(key);
    }
    return bytes;
  }

  private static long weight(Value value) {
    return 96 + 2L * value.exact().length() + 8L * value.numbers().length;
  }

  void write(DataOutputStream out) throws IOException {
    write(row, out);
    out.writeInt(keys.size());
    for (Value key : keys) {
      write(key, out);
    }
  }

  private static void write(Value value, DataOutputStream out) throws IOException {
    byte[] text = value.exact().getBytes(StandardCharsets.UTF_8);
    out.writeInt(text.length);
    out.write(text);
    out.writeInt(value.numbers().length);
    for (double number : value.numbers()) {
      out.writeDouble(number);
    }
  }

  static Entry read(DataInputStream in) throws IOException {
    Value row = readValue(in);
    var keys = new ArrayList<Value>(0);
    for (int left = in.readInt(); left > 0; left--) {
      keys.add(readValue(in));
    }
    return new Entry(row, keys);
  }

  private static Value readValue(DataInputStream in) throws IOException {
    var text = new byte[in.readInt()];
    in.readFully(text);
    var numbers = new double[in.readInt()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = in.readDouble();
    }
    return new Value(new String(text, StandardCharsets.UTF_8), numbers);
  }
}
