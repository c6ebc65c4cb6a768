"""What is done for each of many files, as Java. A call through py4j takes as long as one to the file system.

Janino compiles it, with which Spark compiles its queries.
"""

import os
from collections.abc import Callable
from typing import Any

_SOURCE = r"""
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

public class FileCalls {
    /** Each file's URI and, after a zero, whether it is a folder, its size and its time. A zero ends that too. */
    public String describe(Object files) {
        // py4j would not pass an array of a subclass, which S3A gives, as a FileStatus[].
        StringBuilder described = new StringBuilder();
        for (FileStatus file : (FileStatus[]) files) {
            described.append(file.getPath().toString() + "\0" + file.isDirectory() + " ");
            described.append(file.getLen() + " " + file.getModificationTime() + "\0");
        }
        return described.toString();
    }

    public void copy(InputStream stream, OutputStream sink, long size) throws IOException {
        IOUtils.copyLarge(stream, sink, 0, size);
    }

    public void copyStart(FileSystem system, String uri, OutputStream sink, long size) throws IOException {
        InputStream stream = system.open(new Path(uri));
        try {
            copy(stream, sink, size);
        } finally {
            stream.close();
        }
    }
}
"""


def compiled_calls(java: Callable[[str], Any]) -> Any:
    """Returns a `FileCalls` in the JVM whose classes `java` gives by their names."""
    name = f"FileCalls{os.urandom(8).hex()}"  # py4j would confuse it with an earlier job's class of the same name
    compiler = java("org.codehaus.janino.SimpleCompiler")()
    compiler.cook(_SOURCE.replace("FileCalls", name))
    return compiler.getClassLoader().loadClass(name).newInstance()
