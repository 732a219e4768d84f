"""UIMA: XMI with its type system, and the JSON form of a CAS."""
