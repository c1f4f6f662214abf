package org.ndops.nd4j;

import java.nio.file.Path;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;

/**
 * The npy functions, which are in libnd4j's JNI glue rather than in its library. What they call an
 * array, a header and a struct is here one thing: the image of a whole file.
 */
class NumpyOps extends ForwardingOps {
  @Override
  public Pointer numpyFromFile(BytePointer path) {
    return Npy.imageOf(Path.of(Addresses.textAt(Addresses.of(path, 1))));
  }

  @Override
  public void releaseNumpy(Pointer image) {
    image.deallocate();
  }

  @Override
  public Pointer dataPointForNumpy(Pointer image) {
    return Addresses.pointerTo(Addresses.of(image, 1) + Npy.headerSize(image), 0);
  }

  @Override
  public int elementSizeForNpyArray(Pointer image) {
    return Npy.shapeOf(image).dataType().width();
  }

  @Override
  public Pointer numpyHeaderForNd4j(Pointer data, Pointer shape, long width, LongPointer size) {
    BytePointer header = new BytePointer(Npy.header(Shapes.at(Addresses.of(shape, 1))));
    size.put(header.capacity());
    return header;
  }

  @Override
  public Pointer numpyFromNd4j(Pointer data, Pointer shapeInfo, long width) {
    LongShapeDescriptor shape = Shapes.at(Addresses.of(shapeInfo, 1));
    if (shape.isEmpty()) {
      return Npy.imageOf(Nd4j.create(shape, false));
    }
    long count = Shape.lengthOfBuffer(shape.getShape(), shape.getStride());
    DataBuffer copy = new NdopsBuffer(shape.dataType(), count, false, null);
    Pointer.memcpy(copy.addressPointer(), data, count * copy.getElementSize());
    return Npy.imageOf(
        Nd4j.create(
            copy, shape.getShape(), shape.getStride(), 0, shape.getOrder(), shape.dataType()));
  }

  @Override
  public Pointer loadNpyFromHeader(Pointer image) {
    Npy.shapeOf(image);
    return image;
  }

  @Override
  public Pointer shapeBufferForNumpyHeader(Pointer image) {
    return shapeBufferForNumpy(image);
  }

  @Override
  public Pointer dataPointForNumpyHeader(Pointer image) {
    return dataPointForNumpy(image);
  }

  @Override
  public Pointer dataPointForNumpyStruct(Pointer image) {
    return dataPointForNumpy(image);
  }

  @Override
  public Pointer getNpyArrayData(Pointer image) {
    return dataPointForNumpy(image);
  }

  @Override
  public int elementSizeForNpyArrayHeader(Pointer image) {
    return elementSizeForNpyArray(image);
  }

  @Override
  public int getNpyArrayElemSize(Pointer image) {
    return elementSizeForNpyArray(image);
  }

  @Override
  public int getNpyArrayRank(Pointer image) {
    return Npy.shapeOf(image).rank();
  }

  @Override
  public LongPointer getNpyArrayShape(Pointer image) {
    return new LongPointer(Npy.shapeOf(image).getShape());
  }

  @Override
  public char getNpyArrayOrder(Pointer image) {
    return Npy.shapeOf(image).getOrder();
  }

  @Override
  public void deleteNPArrayStruct(Pointer image) {
    // The image belongs to its caller or its archive.
  }

  @Override
  public Pointer mapFromNpzFile(BytePointer path) {
    return new Npz(Path.of(Addresses.textAt(Addresses.of(path, 1))));
  }

  @Override
  public int getNumNpyArraysInMap(Pointer archive) {
    return ((Npz) archive).size();
  }

  @Override
  public String getNpyArrayNameFromMap(Pointer archive, int index, BytePointer unused) {
    return ((Npz) archive).name(index);
  }

  @Override
  public Pointer getNpyArrayFromMap(Pointer archive, int index) {
    return ((Npz) archive).image(index);
  }

  @Override
  public void deleteNPArrayMap(Pointer archive) {
    archive.close();
  }
}
