package org.ndops.nd4j;

import org.bytedeco.javacpp.BooleanPointer;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.ShortPointer;
import org.bytedeco.javacpp.indexer.Bfloat16Indexer;
import org.bytedeco.javacpp.indexer.BooleanIndexer;
import org.bytedeco.javacpp.indexer.ByteIndexer;
import org.bytedeco.javacpp.indexer.DoubleIndexer;
import org.bytedeco.javacpp.indexer.FloatIndexer;
import org.bytedeco.javacpp.indexer.HalfIndexer;
import org.bytedeco.javacpp.indexer.Indexer;
import org.bytedeco.javacpp.indexer.IntIndexer;
import org.bytedeco.javacpp.indexer.LongIndexer;
import org.bytedeco.javacpp.indexer.ShortIndexer;
import org.bytedeco.javacpp.indexer.UByteIndexer;
import org.bytedeco.javacpp.indexer.UIntIndexer;
import org.bytedeco.javacpp.indexer.UShortIndexer;
import org.nd4j.linalg.api.buffer.DataType;

/** The classes through which ND4J expects to reach the elements of each dtype. */
final class Elements {
  private Elements() {}

  static boolean haveFixedWidth(DataType type) {
    return type != DataType.UTF8 && type != DataType.COMPRESSED && type != DataType.UNKNOWN;
  }

  /** False if the dtype is one of integers, and the value is none of them. */
  static boolean canHold(DataType type, double value) {
    if (!type.isIntType()) {
      return true;
    }
    double range = Math.scalb(1.0, type.width() * Byte.SIZE);
    double least = type.isSigned() ? -range / 2 : 0;
    return value == Math.rint(value) && value >= least && value <= least + range - 1;
  }

  static Pointer pointer(DataType type, long address, long count) {
    Pointer bare = Addresses.pointerTo(address, count);
    switch (type) {
      case FLOAT:
        return new FloatPointer(bare);
      case DOUBLE:
        return new DoublePointer(bare);
      case INT:
      case UINT32:
        return new IntPointer(bare);
      case LONG:
      case UINT64:
        return new LongPointer(bare);
      case HALF:
      case BFLOAT16:
      case SHORT:
      case UINT16:
        return new ShortPointer(bare);
      case BOOL:
        return new BooleanPointer(bare);
      default:
        return new BytePointer(bare);
    }
  }

  static Indexer indexer(DataType type, Pointer pointer) {
    switch (type) {
      case FLOAT:
        return FloatIndexer.create((FloatPointer) pointer);
      case DOUBLE:
        return DoubleIndexer.create((DoublePointer) pointer);
      case INT:
        return IntIndexer.create((IntPointer) pointer);
      case UINT32:
        return UIntIndexer.create((IntPointer) pointer);
      case LONG:
      case UINT64:
        return LongIndexer.create((LongPointer) pointer);
      case HALF:
        return HalfIndexer.create((ShortPointer) pointer);
      case BFLOAT16:
        return Bfloat16Indexer.create((ShortPointer) pointer);
      case SHORT:
        return ShortIndexer.create((ShortPointer) pointer);
      case UINT16:
        return UShortIndexer.create((ShortPointer) pointer);
      case BOOL:
        return BooleanIndexer.create((BooleanPointer) pointer);
      case UBYTE:
        return UByteIndexer.create((BytePointer) pointer);
      default:
        return ByteIndexer.create((BytePointer) pointer);
    }
  }
}
