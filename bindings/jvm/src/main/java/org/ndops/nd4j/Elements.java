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

  static Pointer pointer(DataType type, long address, long count) {
    Pointer bare = Addresses.pointerTo(address, count);
    return switch (type) {
      case FLOAT -> new FloatPointer(bare);
      case DOUBLE -> new DoublePointer(bare);
      case INT, UINT32 -> new IntPointer(bare);
      case LONG, UINT64 -> new LongPointer(bare);
      case HALF, BFLOAT16, SHORT, UINT16 -> new ShortPointer(bare);
      case BOOL -> new BooleanPointer(bare);
      default -> new BytePointer(bare);
    };
  }

  static Indexer indexer(DataType type, Pointer pointer) {
    return switch (type) {
      case FLOAT -> FloatIndexer.create((FloatPointer) pointer);
      case DOUBLE -> DoubleIndexer.create((DoublePointer) pointer);
      case INT -> IntIndexer.create((IntPointer) pointer);
      case UINT32 -> UIntIndexer.create((IntPointer) pointer);
      case LONG, UINT64 -> LongIndexer.create((LongPointer) pointer);
      case HALF -> HalfIndexer.create((ShortPointer) pointer);
      case BFLOAT16 -> Bfloat16Indexer.create((ShortPointer) pointer);
      case SHORT -> ShortIndexer.create((ShortPointer) pointer);
      case UINT16 -> UShortIndexer.create((ShortPointer) pointer);
      case BOOL -> BooleanIndexer.create((BooleanPointer) pointer);
      case UBYTE -> UByteIndexer.create((BytePointer) pointer);
      default -> ByteIndexer.create((BytePointer) pointer);
    };
  }
}
