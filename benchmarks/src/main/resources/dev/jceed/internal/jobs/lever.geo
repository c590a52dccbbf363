// A steel lever in mm, in hexahedra: a tapered arm with a window, between two raised hubs.
// Usage: gmsh -3 -setnumber h 2.0 [-order 2] lever.geo
SetFactory("OpenCASCADE");
DefineConstant[h = 4];
Disk(1) = {0, 0, 0, 30};
Disk(2) = {150, 0, 0, 18};
Point(11) = {0, -24, 0};
Point(12) = {150, -12, 0};
Point(13) = {150, 12, 0};
Point(14) = {0, 24, 0};
For i In {0:3}
  Line(11 + i) = {11 + i, 11 + (i + 1) % 4};
EndFor
Curve Loop(11) = {11:14};
Plane Surface(3) = {11};
Disk(4) = {75, 0, 0, 26, 8};
BooleanDifference(5) = { Surface{3}; Delete; }{ Surface{1, 2, 4}; };
Recursive Delete { Surface{4}; }
Disk(6) = {0, 0, 0, 17};
Disk(7) = {150, 0, 0, 9};
BooleanDifference{ Surface{1, 2}; Delete; }{ Surface{6, 7}; Delete; }
BooleanFragments{ Surface{:}; Delete; }{}
Recombine Surface{:};
Extrude {0, 0, 14} { Surface{:}; Layers{Ceil(14 / h)}; Recombine; }
hubs() = Surface In BoundingBox{-31, -31, 13, 31, 31, 15};
hubs() += Surface In BoundingBox{131, -19, 13, 169, 19, 15};
Extrude {0, 0, 12} { Surface{hubs()}; Layers{Ceil(12 / h)}; Recombine; }
Physical Volume("steel") = Volume{:};
Physical Surface("shaft") = Surface In BoundingBox{-18, -18, -1, 18, 18, 27};
Physical Surface("pin") = Surface In BoundingBox{140, -10, -1, 160, 10, 27};
Mesh.MeshSizeMin = h;
Mesh.MeshSizeMax = h;
// Quadrilaterals alone, so that the extrusion has no prisms.
Mesh.RecombinationAlgorithm = 2;
