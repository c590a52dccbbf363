// A quarter turn of a solid round pipe of radius 0.4 about the z axis, at a distance of 1.
// Its volume is 0.08 pi^2. The section is a square core and four quadrilaterals around it.
SetFactory("OpenCASCADE");
radius = 0.4;

Point(100) = {1, 0, 0};
For i In {0:3}
  angle = (2 * i + 1) * Pi / 4;
  Point(1 + i) = {1 + 0.55 * radius * Cos(angle), 0, 0.55 * radius * Sin(angle)};
  Point(5 + i) = {1 + radius * Cos(angle), 0, radius * Sin(angle)};
EndFor
For i In {0:3}
  Line(1 + i) = {1 + i, 1 + (i + 1) % 4};
  Circle(5 + i) = {5 + i, 100, 5 + (i + 1) % 4};
  Line(9 + i) = {1 + i, 5 + i};
EndFor
For i In {0:3}
  Curve Loop(1 + i) = {9 + i, 5 + i, -(9 + (i + 1) % 4), -(1 + i)};
  Plane Surface(1 + i) = {1 + i};
EndFor
Curve Loop(5) = {1:4};
Plane Surface(5) = {5};
Transfinite Curve {1:8} = 3;
Transfinite Curve {9:12} = 2;
Transfinite Surface {1:5};
Recombine Surface {1:5};

Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 2} { Surface{1:5}; Layers{8}; Recombine; }

outlet() = Surface In BoundingBox {-0.01, 0, -1, 0.01, 2, 1};
wall() = Abs(CombinedBoundary { Volume{:}; });
wall() -= {1:5, outlet()};
Physical Surface("inlet", 1) = {1:5};
Physical Surface("outlet", 2) = {outlet()};
Physical Surface("wall", 3) = {wall()};
Physical Volume("pipe", 4) = {Volume{:}};

Mesh.ElementOrder = 2;
